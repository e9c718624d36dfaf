package disks

// providers is all that tfpeel knows about machines and disks. Another provider
// is another row.
var providers = []provider{
	{ // google and google-beta
		byName: true, diskSegment: "disks", machineSegment: "instances",
		commands: []string{"instances attach-disk"},
		machines: []machineType{
			{types: []string{"google_compute_instance", "google_compute_instance_from_template"},
				name: "name", size: "machine_type", zone: "zone", blocks: []diskBlock{
					{block: "boot_disk", boot: always, source: "source", device: "device_name", readOnly: "mode=READ_ONLY",
						facts: facts{size: "initialize_params.size", kind: "initialize_params.type", image: "initialize_params.image"}},
					{block: "attached_disk", source: "source", device: "device_name", readOnly: "mode=READ_ONLY", exclusive: true},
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
				diskBlock: diskBlock{source: "disk", device: "device_name", readOnly: "mode=READ_ONLY"}},
		},
	},
	{ // aws
		commands: []string{"attach-volume", "Add-EC2Volume", "attach_volume"},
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
		byName: true, diskSegment: "disks", machineSegment: "virtualMachines", groupSegment: "resourceGroups",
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
					{block: "block_device", boot: "boot_index=0", source: "uuid", sourceIf: "source_type=volume",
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
}

// otherUsers are resources that put a disk to use and are not machines.
var otherUsers = []string{
	"google_compute_per_instance_config", "google_compute_region_per_instance_config", "google_compute_disk_async_replication",
	"google_compute_image", "google_tpu_v2_vm", "aws_autoscaling_group", "aws_launch_configuration", "aws_ssm_association",
	"azurerm_image", "openstack_blockstorage_volume_attach_v2", "openstack_blockstorage_volume_attach_v3",
	"kubernetes_persistent_volume", "kubernetes_persistent_volume_v1", "kubernetes_manifest", "kubectl_manifest", "helm_release",
}
