FROM python:3.12-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src

RUN useradd --create-home --uid 1000 nearhire && install --directory --owner nearhire --mode 700 /data
USER 1000
WORKDIR /data
ENV NEARHIRE_HOME=/data \
    HF_HOME=/data/huggingface \
    HF_HUB_DISABLE_TELEMETRY=1 \
    STREAMLIT_BROWSER_GATHER_USAGE_STATS=false

ENTRYPOINT ["nearhire"]
CMD ["--help"]
