package disks

// providers is all that tfpeel knows about machines and disks. Another provider
// is another row.
var providers = []provider{
	{ // google and google-beta
		zonal: true, byName: true, diskSegment: "disks", machineSegment: "instances",
		commands: []string{"instances attach-disk"},
		machines: []machineType{
			{types: []string{"google_compute_instance", "google_compute_instance_from_template"},
				name: "name", size: "machine_type", zone: "zone", blocks: []diskBlock{
					{block: "boot_disk", boot: always, source: "source", device: "device_name", readOnly: "mode=READ_ONLY",
						facts: facts{size: "initialize_params.size", kind: "initialize_params.type", image: "initialize_params.image"}},
					{block: "attached_disk", source: "source", device: "device_name", readOnly: "mode=READ_ONLY", exclusive: true, ordered: true},
					{block: "scratch_disk", device: "device_name", facts: facts{size: "size"}, defaultKind: "local-ssd"},
				}},
			{types: []string{"google_compute_instance_template", "google_compute_region_instance_template"}, template: true,
				name: "name|name_prefix", size: "machine_type", blocks: []diskBlock{
					{block: "disk", boot: "boot=true", firstBoots: true, source: "source", device: "device_name",
						readOnly: "mode=READ_ONLY",
						facts:    facts{name: "disk_name", size: "disk_size_gb", kind: "disk_type", image: "source_image"}},
				}},
		},
		disks: []diskType{
			{types: []string{"google_compute_disk"}, zone: "zone", facts: facts{name: "name", size: "size", kind: "type", image: "image"},
				shared: "multi_writer=true|access_mode=READ_WRITE_MANY|access_mode=READ_ONLY_MANY"},
			{types: []string{"google_compute_region_disk"}, zone: "replica_zones", facts: facts{name: "name", size: "size", kind: "type"},
				shared: "access_mode=READ_WRITE_MANY|access_mode=READ_ONLY_MANY"},
		},
		attachments: []attachmentType{
			{resource: "google_compute_attached_disk", machine: "instance", zone: "zone",
				diskBlock: diskBlock{source: "disk", device: "device_name", readOnly: "mode=READ_ONLY", fights: "attached_disk"}},
		},
	},
	{ // aws
		zonal: true, commands: []string{"attach-volume", "Add-EC2Volume", "attach_volume"},
		machines: []machineType{
			{types: []string{"aws_instance", "aws_spot_instance_request"},
				name: "tags.Name", size: "instance_type", zone: "availability_zone", blocks: []diskBlock{
					{block: "root_block_device", boot: always, facts: facts{name: "tags.Name", size: "volume_size", kind: "volume_type"}},
					{block: "ebs_block_device", device: "device_name", exclusive: true,
						facts: facts{name: "tags.Name", size: "volume_size", kind: "volume_type", image: "snapshot_id"}},
				}},
			{types: []string{"aws_launch_template"}, template: true,
				name: "name|name_prefix", size: "instance_type", zone: "placement.availability_zone", blocks: []diskBlock{
					{block: "block_device_mappings", unless: "no_device", device: "device_name",
						facts: facts{name: "virtual_name", size: "ebs.volume_size", kind: "ebs.volume_type", image: "ebs.snapshot_id"}},
				}},
		},
		disks: []diskType{
			{types: []string{"aws_ebs_volume"}, zone: "availability_zone", shared: "multi_attach_enabled=true",
				facts: facts{name: "tags.Name", size: "size", kind: "type", image: "snapshot_id"}},
		},
		attachments: []attachmentType{
			{resource: "aws_volume_attachment", machine: "instance_id", diskBlock: diskBlock{source: "volume_id", device: "device_name"}},
		},
	},
	{ // azurerm
		zonal: true, byName: true, diskSegment: "disks", machineSegment: "virtualMachines", groupSegment: "resourceGroups",
		commands: []string{"vm disk attach", "Add-AzVMDataDisk"},
		machines: []machineType{
			{types: []string{"azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine"},
				name: "name", size: "size", zone: "zone", group: "resource_group_name", blocks: []diskBlock{
					{block: "os_disk", boot: always, outerSource: "os_managed_disk_id",
						facts: facts{name: "name", size: "disk_size_gb", kind: "storage_account_type"}},
				}},
			{types: []string{"azurerm_virtual_machine"},
				name: "name", size: "vm_size", zone: "zones", group: "resource_group_name", blocks: []diskBlock{
					{block: "storage_os_disk", boot: always, source: "managed_disk_id",
						facts: facts{name: "name", size: "disk_size_gb", kind: "managed_disk_type"}},
					{block: "storage_data_disk", source: "managed_disk_id", device: lun, exclusive: true,
						facts: facts{name: "name", size: "disk_size_gb", kind: "managed_disk_type"}},
				}},
			{types: []string{"azurerm_linux_virtual_machine_scale_set", "azurerm_windows_virtual_machine_scale_set",
				"azurerm_orchestrated_virtual_machine_scale_set"},
				template: true, name: "name", size: "sku|sku_name", blocks: []diskBlock{
					{block: "os_disk", boot: always, facts: facts{size: "disk_size_gb", kind: "storage_account_type"}},
					{block: "data_disk", device: lun, facts: facts{name: "name", size: "disk_size_gb", kind: "storage_account_type"}},
				}},
			{types: []string{"azurerm_virtual_machine_scale_set"}, template: true, name: "name", size: "sku.name", blocks: []diskBlock{
				{block: "storage_profile_os_disk", boot: always, facts: facts{name: "name", kind: "managed_disk_type"}},
				{block: "storage_profile_data_disk", device: lun, facts: facts{size: "disk_size_gb", kind: "managed_disk_type"}},
			}},
		},
		disks: []diskType{
			{types: []string{"azurerm_managed_disk"}, zone: "zone|zones", group: "resource_group_name", shared: "max_shares",
				facts: facts{name: "name", size: "disk_size_gb", kind: "storage_account_type", image: "image_reference_id"}},
		},
		attachments: []attachmentType{
			{resource: "azurerm_virtual_machine_data_disk_attachment", machine: "virtual_machine_id",
				diskBlock: diskBlock{source: "managed_disk_id", device: lun}},
		},
	},
	{ // openstack
		commands: []string{"server add volume", "volume-attach"},
		machines: []machineType{
			{types: []string{"openstack_compute_instance_v2"},
				name: "name", size: "flavor_name|flavor_id", zone: "availability_zone", blocks: []diskBlock{
					{block: "block_device", boot: "boot_index=0", firstBoots: true, ordered: true, source: "uuid", sourceIf: "source_type=volume",
						shared: "multiattach=true", facts: facts{size: "volume_size", kind: "volume_type", image: "uuid"}},
				}},
		},
		disks: []diskType{
			{types: []string{"openstack_blockstorage_volume_v2", "openstack_blockstorage_volume_v3"}, zone: "availability_zone",
				shared: "multiattach=true", facts: facts{name: "name", size: "size", kind: "volume_type", image: "image_id"}},
		},
		attachments: []attachmentType{
			{resource: "openstack_compute_volume_attach_v2", machine: "instance_id",
				diskBlock: diskBlock{source: "volume_id", device: "device", shared: "multiattach=true"}},
		},
	},
	{ // vsphere, which attaches a disk by its path
		byName: true,
		machines: []machineType{
			{types: []string{"vsphere_virtual_machine"}, name: "name", blocks: []diskBlock{
				{block: "disk", source: "path", sourceIf: "attach=true", device: "unit_number", bus: "controller_type",
					shared: "disk_sharing=sharingMultiWriter", facts: facts{name: "label", size: "size"}},
			}},
		},
		disks: []diskType{{types: []string{"vsphere_virtual_disk"}, facts: facts{name: "vmdk_path", size: "size", kind: "type"}}},
	},
	{ // hcloud
		zonal:    true,
		machines: []machineType{{types: []string{"hcloud_server"}, name: "name", size: "server_type", zone: "location"}},
		disks: []diskType{
			{types: []string{"hcloud_volume"}, zone: "location", machine: "server_id", facts: facts{name: "name", size: "size"}},
		},
		attachments: []attachmentType{{resource: "hcloud_volume_attachment", machine: "server_id", diskBlock: diskBlock{source: "volume_id"}}},
	},
	{ // proxmox, both bpg's and Telmate's
		machines: []machineType{
			{types: []string{"proxmox_virtual_environment_vm"}, name: "name", zone: "node_name", blocks: []diskBlock{
				{block: "disk", device: "interface", facts: facts{size: "size", kind: "datastore_id", image: "file_id"}},
			}},
			{types: []string{"proxmox_vm_qemu"}, name: "name", zone: "target_node", blocks: []diskBlock{
				{block: "disk", device: "slot", bus: "type", facts: facts{size: "size", kind: "storage"}},
			}},
		},
	},
	{ // oci
		zonal: true, commands: []string{"volume-attachment attach"},
		machines: []machineType{
			{types: []string{"oci_core_instance"}, name: "display_name", size: "shape", zone: "availability_domain", blocks: []diskBlock{
				{block: "source_details", boot: always, source: "source_id", sourceIf: "source_type=bootVolume",
					facts: facts{size: "boot_volume_size_in_gbs", image: "source_id"}},
			}},
		},
		disks: []diskType{
			{types: []string{"oci_core_volume", "oci_core_boot_volume"}, zone: "availability_domain",
				facts: facts{name: "display_name", size: "size_in_gbs"}},
		},
		attachments: []attachmentType{
			{resource: "oci_core_volume_attachment", machine: "instance_id",
				diskBlock: diskBlock{source: "volume_id", device: "device", readOnly: "is_read_only=true", shared: "is_shareable=true"}},
		},
	},
}

// otherUsers are resources that put a disk to use and are not machines.
var otherUsers = []string{
	"google_compute_per_instance_config", "google_compute_region_per_instance_config", "google_compute_disk_async_replication",
	"google_compute_image", "google_tpu_v2_vm", "aws_autoscaling_group", "aws_launch_configuration", "aws_ssm_association",
	"azurerm_image", "openstack_blockstorage_volume_attach_v2", "openstack_blockstorage_volume_attach_v3",
	"kubernetes_persistent_volume", "kubernetes_persistent_volume_v1", "kubernetes_manifest", "kubectl_manifest", "helm_release",
	"azapi_resource", "azapi_update_resource", "azapi_resource_action", "azurerm_resource_group_template_deployment",
	"aws_cloudformation_stack", "awscc_ec2_volume_attachment",
}
