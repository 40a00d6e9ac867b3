"""One run of Ray Train: the same function on every worker, with their training loops in step."""

import signal
from tempfile import TemporaryDirectory

import numpy as np
import ray
import ray.train.torch
import torch
from ray.train import FailureConfig, RunConfig, ScalingConfig

from ml.cluster.layout import Layout
from ml.cluster.parcels import Parcel
from ml.cluster.teamwork import ProcessGroup
from ml.neural.loop import as_part_of


def run(work: ray.ObjectRef, seed: int, layout: Layout) -> Parcel:
    """`work` is a parcel of a function that takes `rng`. Returns the first worker's result."""
    # Ray Train picks its second API as it is imported, but type checkers see the first.
    interrupt = signal.getsignal(signal.SIGINT)
    with TemporaryDirectory() as folder:  # only Ray Train's controller writes there, and it runs here
        trainer = ray.train.torch.TorchTrainer(
            _on_worker,  # type: ignore[arg-type]
            train_loop_config={"work": work, "seed": seed, "cpus": layout.cpus},
            scaling_config=ScalingConfig(
                num_workers=layout.workers,
                use_gpu=bool(layout.gpus),
                resources_per_worker={"CPU": layout.cpus},
            ),
            run_config=RunConfig(
                storage_path=folder,
                failure_config=FailureConfig(controller_failure_limit=0, max_preemption_failures=0),  # type: ignore[call-arg]
            ),
        )
        try:
            return Parcel(trainer.fit().return_value, [])  # type: ignore[attr-defined]
        except SystemExit as ended:
            if ended.code == 0:  # how Ray Train answers Ctrl-C, which would pass for success
                raise KeyboardInterrupt from None
            raise
        finally:
            if signal.getsignal(signal.SIGINT) is not interrupt:
                signal.signal(signal.SIGINT, interrupt)


def _on_worker(config: dict) -> np.ndarray:
    """Returns plain bytes, which the controller can pass on without importing the models."""
    device, rng = ray.train.torch.get_device(), np.random.default_rng(config["seed"])
    torch.set_num_threads(config["cpus"])
    work = ray.get(config["work"]).opened(device)
    torch.manual_seed(config["seed"])
    with as_part_of(ProcessGroup(rng, device)):
        return Parcel.of(work(rng=rng)).pickled
