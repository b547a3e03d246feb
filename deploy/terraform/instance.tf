data "aws_partition" "this" {}

data "aws_ssm_parameter" "ubuntu" {
  name = "/aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id"
}

resource "aws_iam_role" "instance" {
  name_prefix = "${var.name}-"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "sessions" {
  role       = aws_iam_role.instance.name
  policy_arn = "arn:${data.aws_partition.this.partition}:iam::aws:policy/AmazonSSMManagedInstanceCore"
}

resource "aws_iam_instance_profile" "this" {
  name_prefix = "${var.name}-"
  role        = aws_iam_role.instance.name
}

resource "aws_instance" "this" {
  ami                         = data.aws_ssm_parameter.ubuntu.insecure_value
  instance_type               = var.instance_type
  subnet_id                   = var.subnet_id
  vpc_security_group_ids      = [aws_security_group.this.id]
  iam_instance_profile        = aws_iam_instance_profile.this.name
  user_data_replace_on_change = true
  tags                        = { Name = var.name }

  # The secrets are made on the instance, so none is here, in an output or in Terraform's state.
  user_data = join("\n", [
    "#!/usr/bin/env bash",
    "VOLUME='${replace(aws_ebs_volume.data.id, "-", "")}' ADDRESS='${aws_eip.this.public_ip}' DOMAIN='${var.domain}'",
    "REPOSITORY='${var.repository}' REVISION='${var.revision}'",
    file("${path.module}/first-boot.sh"),
  ])

  root_block_device {
    encrypted   = true
    kms_key_id  = var.kms_key_arn
    volume_size = 30
  }

  # One hop keeps the instance's role from the containers.
  metadata_options {
    http_tokens                 = "required"
    http_put_response_hop_limit = 1
  }

  lifecycle {
    ignore_changes = [ami]
  }
}
