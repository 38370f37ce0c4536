"""Statistical tests with their effect sizes. They know nothing of studies."""
