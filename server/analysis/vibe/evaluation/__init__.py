"""Works out what each step sends or runs. Previews and runs share this code."""
