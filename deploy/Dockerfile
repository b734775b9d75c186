# The server of examples/fleet. UNTESTED: no Docker engine has built this file.
#
#     docker build -f deploy/Dockerfile -t race:latest .

FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
        g++ cmake ninja-build pkg-config libsodium-dev libglm-dev libexpected-dev libfmt-dev \
        libasio-dev libcli11-dev nlohmann-json3-dev libcpp-httplib-dev prometheus-cpp-dev
COPY . /foretick
RUN cmake -S /foretick/examples/fleet -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release \
    && cmake --build /build --target fleet

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
        libsodium23 libfmt9 libcpp-httplib0.11 libprometheus-cpp-core1.0 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /build/fleet /usr/local/bin/fleet
USER 65532:65532
EXPOSE 7777/udp
# Without a shell in between, so that SIGTERM reaches the server.
ENTRYPOINT ["/usr/local/bin/fleet"]
