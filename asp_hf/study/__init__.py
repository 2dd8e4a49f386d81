"""Joint, single or pipelined? The comparison of Daumé's "Joint Inference is not Always Optimal", for any learner."""

from .learner import Job, Learner, Model
from .outputs import Entities, Layer, Output, Relations, find_outputs
from .report import Report
from .runs import Splits
from .setups import Setup, Study

__all__ = [
    "Entities",
    "Job",
    "Layer",
    "Learner",
    "Model",
    "Output",
    "Relations",
    "Report",
    "Setup",
    "Splits",
    "Study",
    "find_outputs",
]
