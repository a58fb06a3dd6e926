"""One adapter for each way in which people bring a model. Each makes a `Subject` of it."""
