"""`pipeline`: runs a Vibe Action pipeline."""

from .....analysis.ibci.catalogue.printing import printed
from .....analysis.messages import tr
from ...wire import Requests
from ..connection import ParentConnection
from ..values.arguments import as_dict, as_text


class Pipeline:
    def __init__(self, parent: ParentConnection) -> None:
        self._parent = parent

    def run(self, name: object, query: object = None, args: object = None) -> object:
        given = {} if args is None else as_dict(args, tr("pipeline's args"))
        texts = {
            printed(key): str(value).lower() if isinstance(value, bool) else printed(value)
            for key, value in given.items()
        }
        return self._parent.request(
            Requests.run_pipeline,
            as_text(name, tr("pipeline's name")),
            None if query is None else printed(query),
            texts,
        )
