FROM python:3.12.12-slim-bookworm

ENV PYTHONUNBUFFERED=1
RUN useradd --create-home --uid 10001 interlock
WORKDIR /app

# The package comes first, so that a change to an app does not install everything again.
COPY pyproject.toml README.md ./
COPY interlock interlock
RUN pip install --no-cache-dir ".[openai,anthropic]"
COPY --chown=interlock . .

USER 10001
CMD ["interlock", "worker", "examples/quickstart.py"]
