"""Lesson plans as files. docs/teachers/hwpx.md explains how the parts fit."""
