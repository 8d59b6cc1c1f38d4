"""What the assistant is told of earlier days: long-term facts and the logs of past conversations."""
