"""What the tests wrap around the work that they send. It runs on the workers."""

import hashlib
import os
import signal

from torch import distributed

from ml.cluster.teamwork import ProcessGroup


def die_once(mark):
    try:
        mark.touch(exist_ok=False)
    except FileExistsError:
        return
    os.kill(os.getpid(), signal.SIGKILL)


def fatal_once(mark, work, held, part):
    """The first worker to finish a part is killed before it can hand it back."""
    result = work(held, part)
    die_once(mark)
    return result


def digest(tensors):
    return hashlib.md5(b"".join(t.detach().numpy().tobytes() for t in tensors if t is not None)).hexdigest()


def watched(folder, fatal_step, work, rng):
    """Each worker notes its weights and its own gradients at every step. The second is killed at one."""
    rank, share, steps = distributed.get_rank(), ProcessGroup.share_gradients, []
    log = folder / f"{rank} {len(list(folder.glob(f'{rank} *')))}"

    def noting(team, model):
        steps.append(f"{digest(model.parameters())} {digest(w.grad for w in model.parameters())}")
        log.write_text("\n".join(steps))
        if rank == 1 and len(steps) == fatal_step:
            die_once(folder / "killed")
        return share(team, model)

    ProcessGroup.share_gradients = noting
    return work(rng=rng)
