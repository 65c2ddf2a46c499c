"""The benchmark's rivals in PyTorch. Each line of input names one, and gets its time in milliseconds."""
import functools
import json
import sys

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers import LlamaConfig, LlamaForCausalLM


def attention(backend, *shape):
    q, k, v = (torch.empty(shape, dtype=torch.bfloat16).uniform_(-1, 1) for _ in range(3))

    def run():
        with sdpa_kernel(backend):
            torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)

    return run


def prefill(config, tokens):
    model = LlamaForCausalLM(LlamaConfig(**config)).to(torch.bfloat16).eval()
    prompt = torch.randint(config["vocab_size"], (1, tokens))
    return lambda: model(prompt, logits_to_keep=1).logits.argmax()


def top(length, count):
    scores = torch.randn(length)
    return lambda: scores.topk(count)


RIVALS = {
    "flash": functools.partial(attention, SDPBackend.FLASH_ATTENTION),
    "cudnn": functools.partial(attention, SDPBackend.CUDNN_ATTENTION),
    "prefill": prefill,
    "top": top,
}


@functools.lru_cache(maxsize=1)
def prepared(request):
    name, arguments = request.split(" ", 1)
    # Only here: as a default it would slow every later call down.
    with torch.device("cuda"):
        return RIVALS[name](*json.loads(arguments))


def millis(run, calls=2):
    """An untimed call goes first, as it does for Warpbean."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    run()
    start.record()
    for _ in range(calls):
        run()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / calls


with torch.inference_mode():
    for line in sys.stdin:
        print(millis(prepared(line)), flush=True)
