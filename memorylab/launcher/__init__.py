"""The learner's folder, JupyterLab and the health check."""
