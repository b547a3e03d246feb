# shellcheck shell=bash
# Runs once on each new instance, after instance.tf has set VOLUME, ADDRESS, DOMAIN, REPOSITORY and REVISION. All state is
# on the volume, so a new instance carries on from the last.
set -euo pipefail

# The volume and the public address are attached after the instance starts.
device=/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_$VOLUME
until [ -e "$device" ]; do sleep 5; done
until apt-get update --error-on=any; do sleep 10; done

# Only a volume on which nothing at all is recognised is formatted.
found=0
blkid --probe "$device" || found=$?
[ "$found" -ne 2 ] || mkfs.ext4 "$device"
mkdir -p /srv/limno /etc/docker /etc/systemd/system/docker.service.d
echo "$device /srv/limno ext4 defaults,nofail 0 2" >>/etc/fstab
mount /srv/limno
echo '{"data-root": "/srv/limno/docker"}' >/etc/docker/daemon.json
printf '[Unit]\nRequiresMountsFor=/srv/limno\n' >/etc/systemd/system/docker.service.d/volume.conf
DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y docker.io docker-buildx docker-compose-v2 git

# The old instance's containers refer to images that went with its root disk. Their named volumes stay.
docker ps --all --quiet | xargs --no-run-if-empty docker rm --force
git init --quiet /srv/limno/source
cd /srv/limno/source
git fetch "$REPOSITORY" "$REVISION"
# Changes to the settings in deploy/ are kept.
git checkout --merge FETCH_HEAD
BIND=0.0.0.0 deploy/init.sh "$ADDRESS" ${DOMAIN:+"$DOMAIN"}
cd deploy
docker compose up --detach --build
