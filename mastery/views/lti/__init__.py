"""The pages of an LTI launch, and a class's page about its platform."""
