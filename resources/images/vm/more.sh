# shellcheck shell=bash
# The vm tier's root: systemd as its init, the kernel's modules, and Podman.

adapt_more() {
    step "Setting up systemd and Podman"
    mkdir -p root/usr/lib/modules
    # shellcheck disable=SC2154 # build.sh sets it.
    cp -a "$modules" root/usr/lib/modules/
    chroot root depmod "${modules##*/}"
    chmod u+s root/usr/bin/new{uid,gid}map
    echo agent:100000:65536 | tee root/etc/subuid >root/etc/subgid
    touch root/etc/machine-id

    # The guest's agent has made the mounts, the network and the clock. Timers would go online
    # unasked.
    ln -sf /usr/lib/systemd/system/multi-user.target root/etc/systemd/system/default.target
    chroot root systemctl --quiet mask tmp.mount getty.target systemd-remount-fs.service \
        systemd-logind.service ldconfig.service apt-daily.timer apt-daily-upgrade.timer \
        dpkg-db-backup.timer fstrim.timer systemd-firstboot.service
    # systemd would empty /tmp, which a kept sandbox keeps.
    ln -sf /dev/null root/etc/tmpfiles.d/tmp.conf
    echo 'd /run/user/1000 0700 agent agent' >root/etc/tmpfiles.d/agent.conf
    touch root/etc/.updated root/var/.updated
    mkdir -p root/etc/systemd/system.conf.d
    printf '[Manager]\nDefaultTimeoutStopSec=10s\n' >root/etc/systemd/system.conf.d/cordon.conf
    cat >root/etc/systemd/system/cordon-started.service <<-END
	[Unit]
	Description=Tell Cordon that the system has started
	After=multi-user.target
	[Service]
	Type=oneshot
	ExecStart=touch /run/cordon-started
	[Install]
	WantedBy=multi-user.target
	END
    chroot root systemctl --quiet enable cordon-started.service

    # Containers share the guest's network, and so its gates, and trust what it trusts. Their
    # storage cannot lie on the root, which is an overlay itself, or in a home that the host keeps.
    cat >root/etc/containers/containers.conf <<-END
	[containers]
	netns = "host"
	log_driver = "k8s-file"
	volumes = ["/etc/ssl/certs/ca-certificates.crt:/etc/ssl/certs/ca-certificates.crt:ro"]
	env = [
	    "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
	    "NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt",
	    "REQUESTS_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt",
	    "SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt",
	]
	[engine]
	cgroup_manager = "cgroupfs"
	events_logger = "file"
	END
    cat >root/etc/containers/storage.conf <<-'END'
	[storage]
	driver = "overlay"
	runroot = "/run/containers/storage"
	graphroot = "/var/tmp/containers-root"
	rootless_storage_path = "/var/tmp/containers-$USER"
	END
}
