"""Eq. 4: a job's skills attend to a profile's tokens."""

import torch
from torch import Tensor, nn


class SkillAttention(nn.Module):
    """Multi-head attention, averaged over the queries, that never projects a token.

    The key projection is folded into the queries, once per job, and values are projected after pooling.
    """

    def __init__(self, skill_size: int, token_size: int, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(skill_size, size)
        self.key = nn.Linear(token_size, size, bias=False)  # a bias would shift every logit alike
        self.value = nn.Linear(token_size, size)
        self.out = nn.Linear(size, size)

    def fold(self, skills: Tensor) -> Tensor:
        """[jobs, skills, skill_size] to queries in token space: [jobs, heads, skills, token_size]."""
        queries = self.query(skills).unflatten(-1, (self.heads, -1))
        keys = self.key.weight.unflatten(0, (self.heads, -1))
        return torch.einsum("jshd,hdt->jhst", queries, keys) / queries.shape[-1] ** 0.5

    def weights(self, queries: Tensor, shares: Tensor, tokens: Tensor, lengths: Tensor) -> Tensor:
        """[n, heads, tokens], from folded queries and each skill's share of the mean, [n, skills]."""
        padding = torch.arange(tokens.shape[1], device=tokens.device) >= lengths[:, None, None]
        logits = torch.baddbmm(padding * -1e9, queries.flatten(1, 2), tokens.mT)
        return (logits.softmax(dim=-1).unflatten(1, (self.heads, -1)) * shares[:, None, :, None]).sum(dim=2)

    def forward(self, queries: Tensor, shares: Tensor, tokens: Tensor, lengths: Tensor) -> Tensor:
        """[n, size]. Every row must have a token."""
        pooled = self.weights(queries, shares, tokens, lengths) @ tokens
        values = torch.einsum("nht,hdt->nhd", pooled, self.value.weight.unflatten(0, (self.heads, -1)))
        return self.out(values.flatten(1) + self.value.bias)
