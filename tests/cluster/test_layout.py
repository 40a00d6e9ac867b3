import pytest

from graphdb.errors import NearhireError
from ml.cluster.layout import Layout
from ml.config import Device

MIXED = [{}, {"CPU": 2}, {"CPU": 16}, {"CPU": 32, "GPU": 4}]


@pytest.mark.parametrize(
    ("cpus", "device", "layout"),
    [
        (None, Device.cpu, Layout(workers=3, cpus=16, gpus=0)),
        (2, Device.cpu, Layout(workers=25, cpus=2, gpus=0)),
        (None, Device.auto, Layout(workers=4, cpus=8, gpus=1)),
        (16, Device.cuda, Layout(workers=2, cpus=16, gpus=1)),
    ],
)
def test_machines_are_divided_into_workers_that_fit_them(cpus, device, layout):
    assert Layout.of(MIXED, cpus, device) == layout


@pytest.mark.parametrize(
    ("machines", "cpus", "message"), [(MIXED, 64, "has 64 cores"), (MIXED[:1], None, "offers a CPU")]
)
def test_work_that_could_never_start_is_refused(machines, cpus, message):
    with pytest.raises(NearhireError, match=message):
        Layout.of(machines, cpus, Device.auto)
