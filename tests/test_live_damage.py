"""Damaged copies of a real camera's messages, of its gate and of its spool."""

import random
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from live import (
    Camera,
    Eyelid,
    Letter,
    MjpegServer,
    Mosquitto,
    Scene,
    Subscriber,
    wait_for_visits,
    wait_until,
)

UP = "eyelid/hub/link/gate/up"
DOWN = "eyelid/hub/link/gate/down"
DAMAGED_GATE = 2


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damage")
    with ExitStack() as stack:
        run = stack.enter_context
        scene = Scene()
        source = run(MjpegServer(scene))
        broker = run(Mosquitto(folder / "broker"))
        subscriber = run(Subscriber(broker))
        hub = run(Eyelid(folder / "hub", "hub", *broker.options()))
        camera = run(Camera(folder / "camera", source.url, "--camera", "gate", *broker.options()))
        hub.wait_for("watching", "gate")
        time.sleep(1)
        scene.visit()
        site = SimpleNamespace(scene=scene, subscriber=subscriber, hub=hub, camera=camera)
        wait_until_it_filters(site)
        yield site


def wait_until_it_filters(site):
    wait_until(lambda: site.hub.camera("gate")["gate"]["mode"] == "filtering", "it filters", 120)


def altered(letter, **fields):
    """With a good checksum, so that only its sense can give it away."""
    return Letter(letter.fields | fields, letter.attached).seal()


def damaged(letter):
    whole = letter.seal()
    chance = random.Random(0)
    yield from (b"", b"EyL", chance.randbytes(300), whole[:4] + chance.randbytes(300))
    yield from (whole[:size] for size in (8, 12, len(whole) // 2, len(whole) - 1))
    for at in (0, 3, 4, 8, 12, *chance.sample(range(len(whole)), 5)):
        yield whole[:at] + bytes([whole[at] ^ 1 << chance.randrange(8)]) + whole[at + 1 :]
    yield altered(letter, type="unknown")
    yield Letter({"type": letter.fields["type"]}).seal()


def test_damaged_and_repeated_messages_change_nothing(site):
    hub, subscriber = site.hub, site.subscriber
    wait_for_visits(hub, "gate", site.scene.visits)
    questions = subscriber.letters(UP, "question")
    question, status = questions[-1], subscriber.letters(UP, "status")[-1]
    answer, orders = (subscriber.letters(DOWN, kind)[-1] for kind in ("answer", "orders"))
    assert "gate" in orders.fields
    up = [
        *damaged(question),
        *damaged(status),
        altered(question, time=-1),
        altered(question, probability=0),
        altered(question, jpeg=[0, 1 << 40]),
        altered(status, state=99),
        answer.seal(),
        Letter(status.fields, bytes(9 << 20)).seal(),
    ]
    assert hub.hub()["refused"] == 0
    for payload in up:
        subscriber.publish(UP, payload)
    wait_until(lambda: hub.hub()["refused"] >= len(up), f"{len(up)} messages are refused")
    for letter in questions:
        subscriber.publish(UP, letter.seal())
    for payload in (*damaged(answer), *damaged(orders), question.seal()):
        subscriber.publish(DOWN, payload)
    wait_until(lambda: "ignored a message" in site.camera.log, "the camera complains")

    site.scene.visit()
    wait_for_visits(hub, "gate", site.scene.visits)
    assert hub.hub()["refused"] == len(up)
    assert [end for _, end in hub.blind("gate") if end > site.scene.visits[0][0]] == []
    assert DAMAGED_GATE not in {
        s.fields["doubt"] for s in subscriber.letters(UP, "status") if "doubt" in s.fields
    }


def test_a_gate_whose_layers_do_not_fit_is_replaced(site):
    subscriber = site.subscriber
    wait_until_it_filters(site)
    orders = [letter for letter in subscriber.letters(DOWN, "orders") if "gate" in letter.fields][
        -1
    ]
    orders.fields["gate"]["layers"][0]["weights"][1] -= 8
    checksum = int.from_bytes(orders.seal()[4:8], "little")
    subscriber.publish(DOWN, orders.seal())

    def held():
        return [status.fields.get("orders") for status in subscriber.letters(UP, "status")]

    wait_until(lambda: checksum in held()[:-1] and held()[-1] != checksum, "it is sent a sound one")
    wait_until_it_filters(site)


def test_damaged_files_in_the_spool_cost_only_their_own_time_which_is_blind(site):
    hub, scene, camera = site.hub, site.scene, site.camera
    spool = camera.data / "spool/hub/gate"

    def spooled():
        paths = spool.glob("*.question")
        return {path: Letter.read(path.read_bytes()).fields["time"] / 1e6 for path in paths}

    hub.kill()
    scene.visit()
    lost = scene.visits.pop()
    time.sleep(3)
    scene.visit()
    wait_until(lambda: max(spooled().values(), default=0) > scene.visits[-1][1], "it is on disk")
    assert camera.stop() == 0

    questions = [path for path, moment in spooled().items() if moment < lost[1] + 1]
    others = [path for path in spool.iterdir() if path.suffix != ".question"]
    assert len(questions) >= 2
    assert spool / "orders" in others
    for number, path in enumerate(questions + others):
        whole = path.read_bytes()
        path.write_bytes([whole[: len(whole) // 2], whole[:-9] + b"not right", b""][number % 3])
    (spool / "notes.txt").write_text("mine")
    camera.start()
    hub.start()

    wait_for_visits(hub, "gate", scene.visits)
    assert hub.was_blind("gate", lost[0] + 0.5, lost[1] - 0.5)
    wait_until_it_filters(site)
    assert "saved gate is damaged" in camera.log
    wait_until(lambda: not list(spool.glob("*.question")), "the spool is empty")
    assert (spool / "notes.txt").read_text() == "mine"
