"""Static analysis of IBC-Inter programs. It works on text and runs nothing."""
