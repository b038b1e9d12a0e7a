"""Files as modules: what each declares and imports, and the program that they form together."""
