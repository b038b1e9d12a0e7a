"""`csv`: tables. It reads and writes through `file`, so the sandbox, approvals and traces apply."""

from .....analysis.csv_text import CsvError, read_rows, write_rows
from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import tr
from ...faults import Fault
from ..values.arguments import as_dict, as_list
from .file_module import Files
from .json_module import with_fields


def _record(row: object, index: int) -> dict[object, object]:
    fields = with_fields(row)
    return fields if isinstance(fields, dict) else as_dict(fields, tr("row at index {index}", index=index))


class Csv:
    def __init__(self, files: Files) -> None:
        self._files = files

    def read(self, path: object) -> list[dict[str, str]]:
        try:
            return read_rows(self._files.read(path))
        except CsvError as error:
            raise Fault(tr("Could not read {path}. {error}", path=path, error=error)) from None

    def write(self, path: object, rows: object) -> None:
        records = (_record(row, index) for index, row in enumerate(as_list(rows, "rows")))
        try:
            text = write_rows({printed(key): cell for key, cell in row.items()} for row in records)
        except CsvError as error:
            raise Fault(tr("Could not write {path}. {error}", path=path, error=error)) from None
        self._files.write(path, text)
