"""Which processor does the work. torch is imported on first use, to keep start-up quick."""

import shutil
import subprocess
from dataclasses import dataclass
from functools import cache

from matcher.errors import MatcherError

CUDA_ADVICE = (
    "This computer has an NVIDIA card that the installed torch cannot use. Update the NVIDIA driver, then "
    "replace torch in Matcher's environment with the CUDA build that pytorch.org/get-started/locally "
    "gives for your system, and restart Matcher."
)


@dataclass(frozen=True)
class Device:
    """A torch device, as users should see it."""

    name: str
    description: str
    advice: str = ""


@cache
def choose_device(requested: str | None = None) -> Device:
    """Return the requested device, or CUDA wherever it is present, or else the CPU."""
    import torch

    cards = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    usable = ["cuda", *cards, "cpu"] if torch.cuda.is_available() else ["cpu"]
    name = requested or usable[0]
    if name not in usable:
        raise MatcherError(f"The device '{name}' is not available here; choose from: {', '.join(usable)}.")
    if name != "cpu":
        return Device(name, f"{torch.cuda.get_device_name(name)}, CUDA {torch.version.cuda}")
    unused_card = not torch.cuda.is_available() and _has_nvidia_card()
    return Device(name, f"CPU, {torch.get_num_threads()} threads", CUDA_ADVICE if unused_card else "")


@cache
def has_bfloat16(device: str) -> bool:
    """Tell whether the hardware has bfloat16 itself; emulated, it is slower than float32."""
    import torch

    if device != "cpu":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # The second test sees a cap on the instruction set, which the list of the processor's own features does not.
    return bool(torch.cpu.get_capabilities().get("avx512_bf16") and torch.backends.cpu.get_cpu_capability() == "AVX512")


def halved(batch_size: int, out_of_memory: Exception) -> int:
    """Return the batch size to try after running out of GPU memory."""
    if batch_size == 1:
        raise MatcherError(
            "The graphics card has too little free memory; close other programs, or use the CPU."
        ) from out_of_memory
    return batch_size // 2


def _has_nvidia_card() -> bool:
    tool = shutil.which("nvidia-smi")
    return tool is not None and b"GPU" in subprocess.run([tool, "-L"], capture_output=True).stdout
