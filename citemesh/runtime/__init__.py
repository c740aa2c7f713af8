"""What every layer needs: errors, progress, limits, files, and one way to run tasks."""
