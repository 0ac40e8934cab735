FROM python:3.11-slim

RUN useradd --create-home hbrain && install -d -o hbrain /models /data
ENV HBRAIN_MODELS=/models HBRAIN_STORE=/data/store

RUN --mount=target=/source pip install --no-cache-dir --constraint /source/constraints.txt "/source[team]"

USER hbrain
# The models are part of the image, so a container needs no way to the internet.
RUN hbrain models

EXPOSE 8765
ENTRYPOINT ["hbrain"]
CMD ["serve", "--host", "0.0.0.0"]
