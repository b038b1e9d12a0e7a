import psutil

from support.home import wait_until

PROGRAM = """\
import file
import time
import 工具
file.write("子\\\\..\\\\结果.txt", "一\\n二\\n")
print(@~ 总结 a ~, 工具.问候, time.format(86400 * 200, "%Y年"))
print(input())
print(ai.run_batch(lambda(int n): @~ item $n ~, range(40))[39])
"""
DEEP = """\
class Chain:
    int size
    func __init__(self, int n):
        self.size = Chain(n - 1).size + 1 if n > 0 else 0
print(Chain(200).size)
Chain(1000000)
"""
PLUGIN = """\
import os, subprocess, sys
import numpy

def total() -> int:
    print("你好", file=sys.stderr, flush=True)
    return int(numpy.arange(4).sum())

def start() -> int:
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(200)"]).pid
"""


def test_a_program_imports_writes_reads_input_and_asks_the_model(home):
    home.file("工具.ibci", 'str 问候 = "你好"\r\n')
    done = home.run("run", home.file("程序.ibci", PROGRAM), stdin="输入\r\n".encode())
    assert (done.stdout, done.returncode) == ("总结 A 你好 1970年\n输入\nITEM 39\n", 0), done.stderr
    assert (home.project / "结果.txt").read_bytes() == "一\n二\n".encode()


def test_endless_recursion_is_an_error_and_no_crash(home):
    done = home.run("run", home.file("a.ibci", DEEP))
    assert done.stdout == "200\n" and "a.ibci:4" in done.stderr and "ended early" not in done.stderr


def test_a_plugin_loads_numpy_and_its_processes_end_with_the_run(home):
    program = home.file("a.ibci", "import tool\nprint(tool.total(), tool.start())\n")
    done = home.run("run", "--plugin", home.file("tool.py", PLUGIN), program)
    total, pid = map(int, done.stdout.split())
    assert (total, done.stderr) == (6, "你好\n")
    wait_until(lambda: not psutil.pid_exists(pid))


def test_re_says_what_it_lacks(home):
    done = home.run("run", home.file("a.ibci", 'import re\nprint(re.search("a", "a"))\n'))
    assert done.returncode == 1 and "needs the Python package rurex" in done.stderr
