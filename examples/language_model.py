"""A Transformer that learns a text and recites it: paddle-jax examples/language_model.py"""

import numpy as np
import paddle
from paddle import nn
from tqdm import tqdm

TEXT, WINDOW = "the quick brown fox jumps over the lazy dog. " * 4, 48
LETTERS = sorted(set(TEXT))


class LanguageModel(nn.Layer):
    def __init__(self, width=64):
        super().__init__()
        self.letters, self.places = nn.Embedding(len(LETTERS), width), nn.Embedding(WINDOW, width)
        self.body = nn.TransformerEncoder(nn.TransformerEncoderLayer(width, 4, 128, dropout=0.0), 2)
        self.head = nn.Linear(width, len(LETTERS))

    def embed(self, ids, start=0):
        return self.letters(ids) + self.places(paddle.arange(ids.shape[1]) + start)

    def forward(self, ids):
        return self.head(self.body(self.embed(ids), paddle.full([WINDOW, WINDOW], -1e9).triu(1)))

    @paddle.no_grad()
    def generate(self, prompt, length):
        ids = [LETTERS.index(letter) for letter in prompt]
        cache = self.body.gen_cache(self.embed(paddle.to_tensor([ids[:1]])))
        for at in range(length - 1):
            hidden, cache = self.body(self.embed(paddle.to_tensor([[ids[at]]]), at), cache=cache)
            if at + 1 == len(ids):
                ids.append(self.head(hidden).argmax().item())
        return "".join(LETTERS[each] for each in ids)


paddle.seed(0)
model = LanguageModel()
optimizer = paddle.optimizer.AdamW(3e-3, parameters=model.parameters())


@paddle.jit.to_static
def step(ids):
    loss = nn.functional.cross_entropy(model(ids[:, :-1]), ids[:, 1:])
    loss.backward()
    optimizer.step()
    optimizer.clear_grad()
    return loss


encoded, random = np.array([LETTERS.index(letter) for letter in TEXT]), np.random.default_rng(0)
for _ in tqdm(range(200)):
    step(paddle.to_tensor(encoded[random.integers(0, 45, (16, 1)) + np.arange(WINDOW + 1)]))
model.eval()
print(model.generate("the q", 44))
