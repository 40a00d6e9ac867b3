"""Objects on their way to another process. Each large array goes through the object store once."""

import io
import pickle
import warnings
import weakref
from dataclasses import dataclass
from typing import Any

import numpy as np
import ray
import torch
from ray.cloudpickle import CloudPickler

from ml.matcher import Matcher

_LARGE_BYTES = 2**20


class Store:
    """The arrays that this process has put in the object store. Each stays there while it lives here."""

    def __init__(self) -> None:
        self._refs: dict[int, ray.ObjectRef] = {}

    def ref(self, owner: np.ndarray | torch.Tensor) -> ray.ObjectRef:
        if id(owner) not in self._refs:
            self._refs[id(owner)] = ray.put(_array(owner))
            weakref.finalize(owner, self._refs.pop, id(owner), None)
        return self._refs[id(owner)]

    def clear(self) -> None:
        self._refs.clear()


@dataclass(frozen=True, eq=False)
class Parcel:
    pickled: np.ndarray
    refs: list[ray.ObjectRef]

    @staticmethod
    def of(contents: object, store: Store | None = None, left_behind: tuple[type, ...] = ()) -> "Parcel":
        """Without a `store`, it holds everything itself. What is `left_behind` arrives as None."""
        packer = _Packer(file := io.BytesIO(), store, left_behind)
        packer.dump(contents)
        return Parcel(np.frombuffer(file.getbuffer(), np.uint8), list(packer.places))

    def opened(self, device: torch.device) -> Any:
        """Every tensor arrives on `device`, which also stands in for the sender's."""
        return _Unpacker(self, device).load()


class _Packer(CloudPickler):
    def __init__(self, file: io.BytesIO, store: Store | None, left_behind: tuple[type, ...]) -> None:
        super().__init__(file, protocol=5)
        self._store, self._left_behind = store, left_behind
        self.places: dict[ray.ObjectRef, int] = {}

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, Matcher):  # with its embeddings, but not the signals, which each worker builds
            return Matcher, (part.model, part.material, part.snapshot), {"scene": part.scene}
        return super().reducer_override(part)

    def persistent_id(self, part: Any) -> tuple | None:
        if isinstance(part, np.ndarray) and not part.dtype.hasobject:
            return None if (place := self._place(part)) is None else ("array", place)
        if type(part) is torch.Tensor and part.layout == torch.strided:
            place = self._place(part)
            return "tensor", _array(part).tobytes() if place is None else place, part.dtype, part.shape
        if isinstance(part, torch.device):
            return ("device",)
        return ("nothing",) if isinstance(part, self._left_behind) else None

    def _place(self, part: np.ndarray | torch.Tensor) -> int | None:
        if not self._store or part.nbytes < _LARGE_BYTES:
            return None
        return self.places.setdefault(self._store.ref(part), len(self.places))


class _Unpacker(pickle.Unpickler):
    def __init__(self, parcel: Parcel, device: torch.device) -> None:
        super().__init__(io.BytesIO(parcel.pickled.data))
        self._device, self._large = device, ray.get(parcel.refs)

    def persistent_load(self, part: tuple) -> Any:
        """The store is read-only. Arrays are copied out, as libraries want to write. Tensors are not."""
        match part:
            case "array", place:
                self._large[place] = np.require(self._large[place], requirements="W")
                return self._large[place]
            case "tensor", values, dtype, shape:
                if not shape.numel():
                    return torch.empty(shape, dtype=dtype, device=self._device)
                memory = self._large[values] if isinstance(values, int) else bytearray(values)
                with warnings.catch_warnings(action="ignore", category=UserWarning):  # that it is read-only
                    return torch.frombuffer(memory, dtype=dtype).view(shape).to(self._device)
            case ("device",):
                return self._device
        return None


def _array(part: np.ndarray | torch.Tensor) -> np.ndarray:
    """A tensor becomes its bytes, since numpy lacks some of torch's types."""
    if isinstance(part, np.ndarray):
        return np.asarray(part)
    flat = part.detach().cpu().reshape(-1)
    dense = flat if flat.stride() == (1,) else flat.clone(memory_format=torch.contiguous_format)
    return dense.view(torch.uint8).numpy()
