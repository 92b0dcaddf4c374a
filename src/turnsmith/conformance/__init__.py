"""What every rule must do, built in or a user's own. `examine` puts one scenario through all of it."""

from turnsmith.conformance.findings import Finding, Report
from turnsmith.conformance.suite import CHECKS, examine

__all__ = ["CHECKS", "Finding", "Report", "examine"]
