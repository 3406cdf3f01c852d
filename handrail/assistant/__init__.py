"""The assistant in the panel: one more connected agent. docs/agents/assistant.md is the guide."""
