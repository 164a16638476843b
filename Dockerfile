FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/redraft && /opt/redraft/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.12-slim
# The built-in model needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home redraft \
    && install -d -o redraft -g redraft -m 700 /data /models
COPY --from=build /opt/redraft /opt/redraft
ENV PATH=/opt/redraft/bin:$PATH PYTHONUNBUFFERED=1 REDRAFT_DATA_DIR=/data REDRAFT_MODEL_DIR=/models HF_HOME=/models/hub
USER redraft
WORKDIR /data
VOLUME ["/data", "/models"]
EXPOSE 8000
CMD ["redraft", "serve", "--host", "0.0.0.0", "--port", "8000"]
