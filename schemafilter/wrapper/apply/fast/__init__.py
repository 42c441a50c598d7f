"""Replays the aligner's decisions on lxml's elements, for markup that it has met before."""
