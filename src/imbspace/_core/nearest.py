"""Keeps one query's k nearest rows, and counts by group the other rows that tie with the k-th."""

import math
from typing import NamedTuple

import numpy as np

from .jit import inline, kernel
from .random import mix, uniform


class Members(NamedTuple):
    """The rows behind each slot, since equal strings are stored once."""

    starts: np.ndarray  # by slot, into rows
    rows: np.ndarray
    groups: np.ndarray  # by row
    tally_starts: np.ndarray  # by slot, into tallies
    tallies: np.ndarray  # (group, how many of the slot's rows it has)


class Nearest(NamedTuple):
    """For each query, a heap with the farthest of its k rows on top."""

    distances: np.ndarray
    priorities: np.ndarray  # the lower wins a tie
    rows: np.ndarray
    left_out: np.ndarray  # by group, the rows as near as the farthest that found no place
    keys: np.ndarray  # each query's source of random priorities; empty to go by position


@inline
def clear(nearest: Nearest, query: int, within: float) -> None:
    """Start again, with placeholders that any row as near as ``within`` replaces."""
    for place in range(nearest.rows.shape[1]):
        nearest.distances[query, place] = within
        nearest.priorities[query, place] = np.inf
        nearest.rows[query, place] = -1
    for group in range(nearest.left_out.shape[1]):
        nearest.left_out[query, group] = 0


@inline
def _after(distance: float, priority: float, other: float, other_priority: float) -> bool:
    return (distance > other) | ((distance == other) & (priority > other_priority))


@inline
def _replace_top(
    nearest: Nearest, query: int, size: int, distance: float, priority: float, row: int
) -> None:
    distances, priorities = nearest.distances[query], nearest.priorities[query]
    rows, place = nearest.rows[query], 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        other = min(child + 1, size - 1)
        child += _after(distances[other], priorities[other], distances[child], priorities[child])
        if not _after(distances[child], priorities[child], distance, priority):
            break
        distances[place], priorities[place] = distances[child], priorities[child]
        rows[place] = rows[child]
        place = child
    distances[place], priorities[place], rows[place] = distance, priority, row


@inline
def _shuffled(key: np.uint64, step: int, count: int) -> int:
    """What a Fisher-Yates shuffle of ``range(count)`` puts at ``step``, by undoing its swaps."""
    place = step
    for swap in range(step, -1, -1):
        other = swap + int(uniform(key, count + swap) * (count - swap))
        place = other if swap == step else swap if place == other else place
    return place


@inline
def offer(nearest: Nearest, query: int, members: Members, slot: int, distance: float) -> None:
    """Take in the rows of a slot that is no farther than the k-th, looking at no more than k."""
    rows = members.rows[members.starts[slot] : members.starts[slot + 1]]
    left_out, at_random = nearest.left_out[query], len(nearest.keys) > 0
    key = mix(nearest.keys[query], rows[0]) if at_random else np.uint64(0)
    taken, priority = 0, 0.0
    while taken < len(rows):
        row = rows[_shuffled(key, taken, len(rows)) if at_random else taken]
        if at_random:  # the next smallest of one exponential draw for each row
            priority -= math.log1p(-uniform(key, taken)) / (len(rows) - taken)
        else:
            priority = row
        farthest, evicted = nearest.distances[query, 0], nearest.rows[query, 0]
        if not _after(farthest, nearest.priorities[query, 0], distance, priority):
            break
        _replace_top(nearest, query, nearest.rows.shape[1], distance, priority, row)
        if nearest.distances[query, 0] < farthest:
            for group in range(len(left_out)):
                left_out[group] = 0
        elif evicted >= 0:
            left_out[members.groups[evicted]] += 1
        taken += 1
    if taken < len(rows):
        for tally in range(members.tally_starts[slot], members.tally_starts[slot + 1]):
            left_out[members.tallies[tally, 0]] += members.tallies[tally, 1]
        for step in range(taken):
            row = rows[_shuffled(key, step, len(rows)) if at_random else step]
            left_out[members.groups[row]] -= 1


@inline
def sort(nearest: Nearest, query: int) -> None:
    """Turn a heap into a list, nearest first."""
    distances, priorities = nearest.distances[query], nearest.priorities[query]
    rows = nearest.rows[query]
    for last in range(len(rows) - 1, 0, -1):
        distance, priority, row = distances[last], priorities[last], rows[last]
        distances[last], priorities[last], rows[last] = distances[0], priorities[0], rows[0]
        _replace_top(nearest, query, last, distance, priority, row)


@kernel
def count_votes(
    distances: np.ndarray,
    rows: np.ndarray,
    left_out: np.ndarray,
    groups: np.ndarray,
    weights: np.ndarray | None,
    votes: np.ndarray,
) -> None:
    """Add up sorted neighbours by group. Dividing only at the end keeps an even vote even."""
    for query in range(len(rows)):
        tally, kth, n_tied, shared = votes[query], distances[query, -1], 0, 0.0
        for group in range(len(tally)):
            tally[group] = left_out[query, group]
            n_tied += left_out[query, group]
        for place in range(rows.shape[1]):
            if distances[query, place] == kth:
                tally[groups[rows[query, place]]] += 1
                n_tied += 1
                shared += 1.0 if weights is None else weights[query, place]
        for group in range(len(tally)):
            tally[group] *= shared
        for place in range(rows.shape[1]):
            if distances[query, place] < kth:
                weight = 1.0 if weights is None else weights[query, place]
                tally[groups[rows[query, place]]] += weight * n_tied
        for group in range(len(tally)):
            tally[group] /= n_tied
