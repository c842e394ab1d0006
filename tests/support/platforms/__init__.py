"""Stand-ins for the learning platforms, written from their formats' rules. They import no qbank."""
