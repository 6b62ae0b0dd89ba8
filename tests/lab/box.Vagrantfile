# Travels inside the lab's box, so that the scenario's own Vagrantfile is the one that users run.
require "json"
lab = JSON.parse(File.read(File.join(__dir__, "lab.json")))
mac = "52:54:00:12:34:56"

Vagrant.configure("2") do |config|
  config.vm.boot_timeout = 900
  config.vm.allow_fstab_modification = false
  config.vm.provision "shell", inline: lab["setup"]
  config.ssh.username = lab["user"]
  config.ssh.private_key_path = lab["key"]
  config.ssh.insert_key = false
  config.ssh.host = "127.0.0.1"
  config.ssh.port = lab["port"]

  # Vagrant asks the agent for the address of libvirt's first card. This one shares the real card's MAC, leads nowhere,
  # and has no driver in the guest.
  config.vm.network :private_network, mac: mac, auto_config: false, libvirt__tunnel_type: "server",
                    libvirt__tunnel_ip: "127.0.0.1", libvirt__tunnel_port: lab["idle_port"]

  config.vm.provider :libvirt do |libvirt|
    libvirt.uri = libvirt.system_uri = "qemu:///session"
    libvirt.qemu_use_session = true
    libvirt.storage_pool_path = "#{lab["folder"]}/pool"
    libvirt.driver = lab["driver"]
    libvirt.cpu_mode = lab["driver"] == "kvm" ? "host-passthrough" : "custom"
    libvirt.cpu_model = "Nehalem" unless lab["driver"] == "kvm"
    libvirt.graphics_type = "none"
    libvirt.video_type = "none"
    libvirt.kernel = "#{lab["image"]}/vmlinuz"
    libvirt.initrd = "#{lab["image"]}/initrd.img"
    libvirt.cmd_line = lab["kernel_options"]

    # Without root there is no management network. QEMU forwards SSH, and its agent says when the guest is up.
    libvirt.nic_model_type = "ne2k_pci"
    libvirt.mgmt_attach = false
    libvirt.qemu_use_agent = true
    libvirt.channel type: "unix", target_type: "virtio", target_name: "org.qemu.guest_agent.0",
                    source_mode: "bind", source_path: "#{lab["folder"]}/agent"
    [
      "-netdev", "user,id=lab,hostfwd=tcp:127.0.0.1:#{lab["port"]}-10.0.2.15:22",
      "-device", "virtio-net-pci,netdev=lab,romfile=,addr=0x10,mac=#{mac}",
      # User-mode Linux may be reading this disk too, under a lock that QEMU takes for a writer's.
      "-drive", "file=#{lab["tool_disk"]},format=raw,if=none,id=tools,readonly=on,file.locking=off",
      "-device", "virtio-blk-pci,drive=tools,addr=0x11",
    ].each { |word| libvirt.qemuargs value: word }
  end
end
