# Only what a fresh cloud host has and a stock image lacks: Python, sudo and a login user.
ARG BASE
FROM ${BASE}
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates python3 sudo \
    && useradd --create-home builder \
    && echo 'builder ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/builder
CMD ["sleep", "infinity"]
