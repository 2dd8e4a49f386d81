"""Register with transformers once it is in use. That takes seconds, which reading a file or `--help` should not."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def register_when_needed() -> None:
    watcher = _Watcher()
    sys.meta_path.insert(0, watcher)
    watcher.register_if_ready()


class _Watcher:
    """Waits for the import of transformers. If one of our modules asked for it, that must be complete first."""

    def __init__(self) -> None:
        self.unfinished = 0

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "transformers" and not name.startswith("asp_hf."):
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        if spec is not None and spec.loader is not None:
            spec.loader = _WatchedLoader(spec.loader, self)  # type: ignore[assignment]
        return spec

    def register_if_ready(self) -> None:
        if not self.unfinished and sys.modules.get("transformers") and self in sys.meta_path:
            sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
            import_module(".registration", __package__)


class _WatchedLoader:
    def __init__(self, loader: Any, watcher: _Watcher) -> None:
        self.loader, self.watcher = loader, watcher

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader  # The module keeps no trace of this.
        self.watcher.unfinished += 1
        try:
            self.loader.exec_module(module)
        finally:
            self.watcher.unfinished -= 1
        self.watcher.register_if_ready()
