LIMIT = 3


def pair(value):
    print("from the plugin")
    return (value, {2: "two"})
