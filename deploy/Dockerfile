# From the repository's root: docker build -f deploy/Dockerfile -t limno .
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl
COPY . /limno
RUN /limno/run package archive && mkdir /opt/limno && tar -xzf /limno/dist/limno-*.tar.gz -C /opt/limno --strip-components=1

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 limno && install -d -o limno /var/lib/limno
COPY --from=build /opt/limno /opt/limno
ENV PATH=/opt/limno/bin:$PATH
USER limno
VOLUME /var/lib/limno
EXPOSE 8086
ENTRYPOINT ["limno"]
# It refuses to start until LIMNO_READ_TOKEN and LIMNO_WRITE_TOKEN are set.
CMD ["serve", "--db", "/var/lib/limno/water.db", "--listen", "0.0.0.0:8086"]
