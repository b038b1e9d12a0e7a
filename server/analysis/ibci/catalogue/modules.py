"""The standard modules. They need no `import`."""

from ...messages import tr
from ..types import ModuleType, Symbol
from .notation import table

_AI = """
set_config(str url, str key, str model) {via own_endpoint} :: Names an OpenAI-compatible endpoint. The URL
    `TESTONLY` turns mocking on. Without this call, the models of `config.yaml` are used.
has_api_key() -> bool {pure} :: Whether URL, key and model are all set.
set_retry(int attempts) {pure} :: How many attempts `llmexcept` makes in all; at first 3.
set_timeout(float seconds) {pure} :: How long to wait for the endpoint of `set_config`; at first 30.
probe_model() -> str {via call_model} :: Asks a one-word question. If the model reasons aloud, later
    prompts ask for `ANSWER:`.
!run_batch(fn function, list items) -> list {via call_model} :: Calls the function on each item, as many at
    once as the cluster has slots. The results keep the items' order. The first failure ends the others, and
    is raised.
set_return_type_prompt(str type, str text) {pure} :: Replaces a type's output hint, for llm functions only.
get_return_type_prompt(str type) -> str {pure} :: A type's output hint.
set_retry_hint(str text) {pure} :: A hint that every later behaviour sends.
get_retry_prompt(str kind) -> str {pure} :: Stock advice for `IbIf`, `IbWhile`, `IbExprStmt` or `IbAssign`. It
    is never sent.
get_last_call_info() -> dict {pure} :: `sys_prompt`, `user_prompt`, `response`, `raw_response` and `scene` of
    the last call.
set_global_intent(str text) {pure} :: Adds an intent that is sent after all others.
remove_global_intent(str text) {pure} :: Removes a global intent.
clear_global_intents() {pure} :: Removes all global intents.
get_global_intents() -> list {pure} :: The global intents.
!get_current_intent_stack() -> list {pure} :: The texts of the intents, the global ones first.
mask(str tag) {pure} :: Removes the newest intent with that tag.
set_general_prompt(str text) {pure} :: Has no effect.
set_branch_prompt(str text) {pure} :: Has no effect.
set_loop_prompt(str text) {pure} :: Has no effect.
set_scene_config(str scene, dict config) {pure} :: Has no effect.
"""
_JSON = """
parse(str text) -> dict {pure} :: An array comes back as `{"_list": …}`, a scalar as `{"_value": …}`. Bad
    input prints a line and gives `{}`.
parse_strict(str text) -> any {pure} :: The value as it is, be it an object, an array or a scalar. Bad input
    raises an exception.
stringify(any value) -> str {pure} :: As JSON on one line. An object is written as its fields.
pretty(any value) -> str {pure} :: As JSON, indented by 4.
merge(dict first, dict second) -> dict {pure} :: A shallow merge, in which the second wins.
keys(dict data) -> list {pure} :: The keys.
values(dict data) -> list {pure} :: The values.
get_nested(dict data, str path) -> any {pure} :: The value at a path such as `"a.b"`, or `None`.
set_nested(dict data, str path, any value) -> dict {pure} :: A deep copy with the value at that path.
"""
_FILE = """
read(str path) -> str {read} :: A UTF-8 file's text. Paths start at the entry file's folder, and stay inside
    the project. Every line end is read as a line feed.
write(str path, str text) {write_in_project} :: Replaces a file's text, and keeps its line ends and BOM. It
    makes no folders.
append(str path, str text) {write_in_project} :: Adds the text at the end of a file, with that file's line
    ends. It makes the file if that is missing, but no folders.
make_dirs(str path) {write_in_project} :: Makes a folder, and the missing folders above it. It may exist
    already.
exists(str path) -> bool {read} :: Whether it exists inside the project.
remove(str path) {remove_in_project} :: Deletes a file, and is silent if it cannot.
get_line_count(str path) -> int {read} :: The number of lines, or 0 if it cannot be read.
get_file_size(str path) -> int {read} :: The size in bytes, or -1.
read_lines_range(str path, int first, int last) -> list {read} :: Those lines, counted from 1, the last
    included.
list_files_recursive(str folder, list suffixes) -> list {read} :: The files below it with these endings,
    relative to it.
search_in_files(str folder, str regex, list suffixes) -> list {read} :: A `{path, line, content}` for each
    matching line. It warns of text files that are not UTF-8, and leaves them out.
find_todos(str folder) -> list {read} :: The same search, for `TODO` in source files.
"""
_CSV = """
read(str path) -> list[dict] {via read} :: A dict of texts for each row, with the header's names as keys. The
    separator may be `,`, `;` or a tab. Empty rows and a title above the header are left out.
write(str path, list rows) {via write_in_project} :: Writes dicts or objects under a header. Text that a
    spreadsheet would run as a formula gets a leading `'`, which `read` takes off again.
"""
_RE = r"""
search(str pattern, str text) -> list[str] {pure} :: The first match, followed by its groups. Without a
    match the list is empty, so it counts as false.
fullmatch(str pattern, str text) -> list[str] {pure} :: The same, if the pattern matches the whole text.
findall(str pattern, str text) -> list {pure} :: The text of each match. If the pattern has one group, the
    text of that group; if it has several, a tuple of them.
sub(str pattern, str replacement, str text) -> str {pure} :: With every match replaced. In the replacement,
    `\1` and `\g<name>` stand for groups.
split(str pattern, str text) -> list[str] {pure} :: The parts between the matches, and the matches' groups.
escape(str text) -> str {pure} :: A pattern that matches exactly this text.
"""
_MATH = """
float pi :: 3.14159…
float e :: 2.71828…
float inf :: Infinity.
sqrt(float x) -> float {pure} :: The square root.
abs(float x) -> float {pure} :: The absolute value. An int stays an int.
exp(float x) -> float {pure} :: e to the power of x.
log(float x) -> float {pure} :: The natural logarithm.
log2(float x) -> float {pure} :: The logarithm to base 2.
log10(float x) -> float {pure} :: The logarithm to base 10.
sin(float x) -> float {pure} :: The sine of an angle in radians.
cos(float x) -> float {pure} :: The cosine of an angle in radians.
tan(float x) -> float {pure} :: The tangent of an angle in radians.
asin(float x) -> float {pure} :: The arc sine, in radians.
acos(float x) -> float {pure} :: The arc cosine, in radians.
atan(float x) -> float {pure} :: The arc tangent, in radians.
atan2(float y, float x) -> float {pure} :: The angle of the point (x, y), in radians.
degrees(float radians) -> float {pure} :: The angle in degrees.
radians(float degrees) -> float {pure} :: The angle in radians.
pow(float x, float y) -> float {pure} :: x to the power of y.
min(float a, float b) -> float {pure} :: The smaller. An int stays an int.
max(float a, float b) -> float {pure} :: The larger. An int stays an int.
floor(float x) -> int {pure} :: Rounded down.
ceil(float x) -> int {pure} :: Rounded up.
round(float x, int digits) -> float {pure} :: Rounded to that many decimals. An int stays an int.
clamp(float x, float low, float high) -> float {pure} :: Held between the bounds. An int stays an int.
random() -> float {read} :: A random number from 0 up to 1.
randint(int low, int high) -> int {read} :: A random whole number, both bounds included.
"""
_TIME = """
now() -> float {read} :: Seconds since 1970.
now_ms() -> int {read} :: Milliseconds since 1970.
utcnow() -> str {read} :: The time in UTC, as `2030-01-31T18:45:00`.
localtime() -> str {read} :: The local time, as `2030-01-31 18:45:00`.
datetime_str(float seconds) -> str {read} :: That local time, as `2030-01-31 18:45:00`.
date_str(float seconds) -> str {read} :: That local date, as `2030-01-31`.
format(float seconds, str pattern) -> str {read} :: That local time, by a `strftime` pattern.
parse(str text, str pattern) -> float {read} :: Reads a local time by a `strptime` pattern.
add_seconds(float time, float seconds) -> float {pure} :: The later time.
add_days(float time, int days) -> float {pure} :: The later time.
diff_seconds(float a, float b) -> float {pure} :: a − b, in seconds.
diff_days(float a, float b) -> float {pure} :: a − b, in days.
sleep(float seconds) {read} :: Waits.
sleep_ms(int milliseconds) {read} :: Waits.
"""
_NET = """
get(str url, [dict headers]) -> str {http_read} :: The body of a GET. Like the others, it raises on 4xx and
    5xx.
get_json(str url, [dict headers]) -> dict {http_read} :: The body of a GET, parsed.
delete(str url, [dict headers]) -> str {http_write} :: The body of a DELETE.
post(str url, dict body, [dict headers]) -> str {http_write} :: POSTs JSON.
put(str url, dict body, [dict headers]) -> str {http_write} :: PUTs JSON.
post_json(str url, dict body, [dict headers]) -> dict {http_write} :: POSTs JSON, and parses the answer.
post_form(str url, dict fields, [dict headers]) -> str {http_write} :: POSTs a form.
head(str url, [dict headers]) -> dict {http_read} :: The headers of a HEAD.
get_status_code(str url) -> int {http_read} :: The status of a GET, without following redirects.
set_timeout(float seconds) {pure} :: At first 10, and at least 0.1.
set_default_headers(dict headers) {pure} :: Replaces the headers of every request.
set_bearer_token(str token) {pure} :: Authorises every request with a token.
set_basic_auth(str user, str password) {pure} :: Authorises every request with a password.
clear_auth() {pure} :: Stops authorising.
"""
_SCHEMA = """
validate(dict data, dict rules) -> bool {pure} :: Whether the data meets the rules. These are `required`,
    `properties`, `type`, `min`, `max`, `min_length`, `max_length`, `enum` and `item_type`, and JSON Schema's
    `items`, `additionalProperties`, `pattern`, `const` and limits such as `minimum`. Any other rule raises an
    exception.
assert_schema(dict data, dict rules) {pure} :: Raises unless it does.
required_fields(dict rules) -> list {pure} :: The rules' `required`.
infer(dict data) -> dict {pure} :: Rules that this data meets, with all its keys required.
coerce(dict data, dict rules) -> dict {pure} :: A copy with its scalars converted to the rules' types, where
    they can be.
"""
_ISYS = """
entry_path() -> str {read} :: The entry file's path.
entry_dir() -> str {read} :: The entry file's folder.
project_root() -> str {read} :: The project's root.
is_sandboxed() -> bool {pure} :: Whether files outside the root are still out of reach.
request_external_access() {leave_project} :: Lifts that limit for the rest of the run.
exit([int code]) {pure} :: Ends the program with this exit code, from 0 to 255; 0 if it is left out. `finally`
    blocks run, and `except` does not catch it.
"""
_IDBG = """
vars() -> dict {pure} :: The visible variables, less those that start with `_`.
fields(any object) -> dict {pure} :: An object's fields.
last_llm() -> dict {pure} :: The last call's prompts, reply, intents and result.
last_result() -> dict {pure} :: How the last reply was parsed; in a handler, the one that failed.
!intents() -> list {pure} :: A `{content, mode, tag, role}` for each intent in force.
retry_stack() -> list {pure} :: The handlers that are running, with their attempts.
protection_map() -> dict {pure} :: Opaque ids of the protected statements and their handlers.
!env() -> dict {pure} :: `instruction_count`, `call_stack_depth` and `active_intents`.
print_vars() {pure} :: Prints `vars()`.
show_last_prompt() {pure} :: Prints the last call's messages.
show_last_result() {pure} :: Prints `last_result()`.
!show_intents() {pure} :: Prints `intents()`.
show_retry_stack() {pure} :: Prints `retry_stack()`.
show_protection_map() {pure} :: Prints `protection_map()`.
!show_env() {pure} :: Prints `env()`.
!show_all() {pure} :: Prints all of these.
"""
_IHOST = """
run_isolated(str path, dict policy) -> bool {via run_workflow} :: Runs another program in a fresh interpreter,
    and raises if it fails.
spawn_isolated(str path, dict policy) -> str {via run_workflow} :: Starts it in the background, and gives a
    handle.
collect(str handle) -> dict {via run_workflow} :: Waits for it, and gives its data variables. It works once
    for each handle.
get_source() -> str {pure} :: The text of the running program.
!save_state(str path) {via write_in_project} :: Writes the variables, intents and `ai` settings as JSON.
load_state(str path) {via read} :: Reads them back. The program goes on from here.
"""
_EDITOR = """
selection() -> str {pure} :: The selected text. In a terminal, the query.
file_path() -> str {via read} :: The path of the file that holds the selection; empty in a terminal.
file_text() -> str {via read} :: That file's text, unsaved changes included; empty in a terminal.
project_root() -> str {via read} :: The folder that is open. In a terminal, the current one.
ask(str question) -> str {via read} :: Asks the user. Cancelling ends the run.
replace(str text) {via deliver} :: Replaces the selection, once the run has succeeded. In a terminal, prints.
clipboard(str text) {via deliver} :: Copies the text, once the run has succeeded. In a terminal, prints.
dialog(str text) {via deliver} :: Shows the text, once the run has succeeded. In a terminal, prints.
"""
_PIPELINE = """
run(str name, [str query], [dict args]) -> str {via run_pipeline} :: Runs a Vibe Action pipeline, and gives
    its result.
"""

_MODULES = {
    "ai": (tr("Settings for model calls, and global intents."), _AI),
    "json": (tr("JSON, and nested dicts."), _JSON),
    "file": (tr("Text files inside the project."), _FILE),
    "csv": (tr("Tables in CSV files inside the project."), _CSV),
    "re": (tr("Regular expressions, in the dialect of pipelines: Rust's, without look-around."), _RE),
    "math": (tr("Numbers."), _MATH),
    "time": (tr("Times, as seconds since 1970."), _TIME),
    "net": (tr("HTTP."), _NET),
    "schema": (tr("Checks a dict against simple rules."), _SCHEMA),
    "isys": (tr("Where the program is, and its sandbox."), _ISYS),
    "idbg": (tr("Looks into the running program."), _IDBG),
    "ihost": (tr("Runs other programs, and saves state."), _IHOST),
    "editor": (tr("The selection, and where a result goes."), _EDITOR),
    "pipeline": (tr("Runs Vibe Action pipelines."), _PIPELINE),
}
HIDDEN_BY_PACKAGES = ("csv", "re")
"""A project's folder of modules with such a name comes first too."""
ADDED_MODULES = ("editor", "pipeline", *HIDDEN_BY_PACKAGES)
"""These are not part of the language, so a project's own module of the same name comes first."""
MODULES = {name: Symbol(name, "module", ModuleType(name, name), doc) for name, (doc, _) in _MODULES.items()}
MODULE_MEMBERS = {name: table(name, members) for name, (_, members) in _MODULES.items()}
