"""The target model, and the small network that it is made of."""
