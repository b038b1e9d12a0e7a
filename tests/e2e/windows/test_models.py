import os
import time
import winreg
from contextlib import suppress

import psutil
import pytest

from intently.exec.system.network import may_use_proxy
from support.pipelines import echo
from support.tiny_llama import RECITAL, TinyLlama


def test_the_local_model_is_converted_and_served_and_its_worker_ends(home):
    home.configure(cluster=[{"provider": "local", "model": str(TinyLlama().save(home.folder / "模型"))}])
    started = set()
    with home.start("run", home.own(echo()), "hello") as process:
        run = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                started.update(run.children(recursive=True))
            time.sleep(0.1)
        output, errors = process.communicate()
    assert output.decode() == f"{RECITAL}\n", errors
    assert started and not psutil.wait_procs(started, 30)[1]


@pytest.fixture
def system_proxy(monkeypatch):
    """Leads the reads of the user's proxy settings to a key of our own."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    name, open_key = "Software\\intently-tests", winreg.OpenKey
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, name) as key:
        winreg.SetValueEx(key, "ProxyEnable", 0, winreg.REG_DWORD, 1)
        winreg.SetValueEx(key, "ProxyServer", 0, winreg.REG_SZ, "127.0.0.1:9")
        winreg.SetValueEx(key, "ProxyOverride", 0, winreg.REG_SZ, "192.168.*;<local>")
    with monkeypatch.context() as patch:
        patch.setattr(winreg, "OpenKey", lambda root, _: open_key(root, name))
        yield
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, name)


@pytest.mark.usefixtures("system_proxy")
def test_the_exceptions_of_the_system_proxy_go_direct():
    hosts = ("192.168.1.5", "gpu-box", "models.invalid")
    assert [may_use_proxy(host) for host in hosts] == [False, False, True]
