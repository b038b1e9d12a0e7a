def test_a_breakpoint_stops_in_a_module_that_imports_from_the_projects_root(client, home):
    home.file("base.ibci", "int one = 1\n")
    module = home.file("pkg/mod.ibci", "from base import one\nint two = one + 1\n")
    assert [point["verified"] for point in client.break_at(module, 2)] == [True]
    client.launch(home.file("main.ibci", "from pkg.mod import two\nprint(two)\n"))
    assert client.frames()[0]["source"]["name"] == "mod.ibci"
