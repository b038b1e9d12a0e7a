"""The standard modules. A class's public members are its module's."""
