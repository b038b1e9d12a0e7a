"""Snippets, by their label."""

STATEMENTS = {
    "func": "func ${1:name}(${2:int value}) -> ${3:int}:\n\t${0:return value}",
    "llm": "llm ${1:name}(str ${2:text}) -> ${3:str}:\n__sys__\n${4:Who the model "
    "is.}\n__user__\n${5:What it should do with} \\$${2:text}\nllmend",
    "class": "class ${1:Name}:\n\t${2:str} ${3:field}",
    "enum": 'class ${1:Name}(Enum):\n\tstr ${2:FIRST} = "${2:FIRST}"\n\tstr ${3:SECOND} = "${3:SECOND}"',
    "for": "for ${1:item} in ${2:items}:\n\t$0",
    "if": "if ${1:condition}:\n\t$0",
    "switch": "switch ${1:subject}:\n\tcase ${2:value}:\n\t\t$0",
    "try": "try:\n\t$1\nexcept ${2:LLMError} as error:\n\t${0:print(error.message)}",
    "llmexcept": 'llmexcept:\n\tretry "${1:What to do differently}"',
    "behaviour": "${1:str} ${2:reply} = @~ ${3:What to ask} ~",
}
METHOD_BODIES = {
    "__init__": "(self$1):\n\t$0",
    "__call__": "(self$1):\n\t$0",
}
