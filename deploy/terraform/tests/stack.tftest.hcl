mock_provider "aws" {
  override_during = plan
  mock_data "aws_partition" {
    defaults = { partition = "aws" }
  }
  mock_resource "aws_ebs_volume" {
    defaults = { id = "vol-1" }
  }
  mock_resource "aws_eip" {
    defaults = { public_ip = "192.0.2.1" }
  }
  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock" }
  }
}

variables {
  subnet_id  = "subnet-1"
  repository = "https://example.org/limno.git"
}

run "nothing_is_open_and_everything_is_encrypted" {
  command = plan
  assert {
    condition     = length(aws_vpc_security_group_ingress_rule.this) == 0
    error_message = "Something is open by default."
  }
  assert {
    condition     = aws_ebs_volume.data.encrypted && aws_instance.this.root_block_device[0].encrypted
    error_message = "A volume is not encrypted."
  }
  assert {
    condition     = aws_dlm_lifecycle_policy.daily.policy_details[0].target_tags.LimnoBackup == aws_ebs_volume.data.tags.LimnoBackup
    error_message = "The backups miss the volume."
  }
  assert {
    condition     = aws_instance.this.metadata_options[0].http_tokens == "required"
    error_message = "The instance's role can be had without a token."
  }
  assert {
    condition     = !can(regex("(?i)(password|token|secret)\\w*=", aws_instance.this.user_data))
    error_message = "The user data sets a secret."
  }
}

run "each_network_gets_only_its_ports" {
  command = plan
  variables {
    sensor_cidrs = ["198.51.100.0/24"]
    viewer_cidrs = ["203.0.113.7/32", "198.51.100.0/24"]
  }
  assert {
    condition = toset([for rule in aws_vpc_security_group_ingress_rule.this : "${rule.cidr_ipv4} ${rule.from_port}-${rule.to_port}"]) == toset([
      "198.51.100.0/24 8883-8883", "198.51.100.0/24 8086-8086", "198.51.100.0/24 3000-3000", "203.0.113.7/32 3000-3000", "203.0.113.7/32 8086-8086"
    ])
    error_message = "The rules are not those that were asked for."
  }
}

run "the_world_must_be_asked_for" {
  command = plan
  variables {
    viewer_cidrs = ["0.0.0.0/1"]
  }
  expect_failures = [var.allow_the_world]
}

run "the_world_can_be_asked_for" {
  command = plan
  variables {
    sensor_cidrs    = ["0.0.0.0/0"]
    allow_the_world = true
  }
  assert {
    condition     = toset([for rule in aws_vpc_security_group_ingress_rule.this : rule.from_port]) == toset([8883, 8086])
    error_message = "Sensors reach more than their two ports."
  }
}

run "a_token_in_the_repository_is_refused" {
  command = plan
  variables {
    repository = "https://user:token@example.org/limno.git"
  }
  expect_failures = [var.repository]
}
