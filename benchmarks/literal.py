"""The paper's method, done word for word, to time the product against."""

from time import perf_counter

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from torch import Tensor

from matcher.arrays import Documents
from matcher.siamese.heads import Head
from matcher.siamese.losses import gradual_triplet_loss
from matcher.siamese.recipes import PaperRecipe
from matcher.siamese.sampling import Triplets

RECIPE = PaperRecipe()


def embedding_rate(model: SentenceTransformer, texts: list[str]) -> float:
    """Return résumés a second in float32, with the default `encode` over all their 1,024-character chunks."""
    chunks = [text[at : at + 1024] for text in texts for at in range(0, min(len(text), 15 * 1024), 1024)]
    model.float().encode(chunks[:8])
    started = perf_counter()
    model.encode(chunks)
    return len(texts) / (perf_counter() - started)


def padded(documents: Documents, padding: np.ndarray, device: str) -> Tensor:
    """Return every document as 15 segments."""
    block = np.tile(padding.astype(np.float32), (len(documents), RECIPE.max_segments, 1))
    for row, (start, length) in enumerate(zip(documents.starts, documents.lengths, strict=True)):
        block[row, :length] = documents.segments[start : start + length]
    return torch.as_tensor(block, device=device)


def epoch(head: Head, jobs: Tensor, resumes: Tensor, triplets: Triplets, order: np.ndarray) -> tuple[float, float]:
    """Train with three padded forward passes a triplet, and return the seconds and the mean loss."""
    optimiser, total = torch.optim.Adam(head.train().parameters(), RECIPE.learning_rate), 0.0
    started = perf_counter()
    for start in range(0, len(order), RECIPE.batch_size):
        job, positive, negative, label = (column[order[start : start + RECIPE.batch_size]] for column in triplets)
        everything = torch.ones(len(job), RECIPE.max_segments, dtype=torch.bool, device=jobs.device)
        vectors = [head(block, everything, "resume") for block in (jobs[job], resumes[positive], resumes[negative])]
        loss = gradual_triplet_loss(*vectors, torch.as_tensor(label, device=jobs.device), RECIPE.margin, RECIPE.scaler)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        total += loss.item() * len(job)
    return perf_counter() - started, total / len(order)
