"""Dagster definitions, jobs, schedules, sensors and executors."""
