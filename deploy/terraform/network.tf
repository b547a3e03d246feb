data "aws_subnet" "this" {
  id = var.subnet_id
}

locals {
  # InfluxDB is reached only from inside, and a shell only through Session Manager.
  ingress = setunion(setproduct(["8883", "8086"], var.sensor_cidrs), setproduct(["3000", "8086"], var.viewer_cidrs))
}

resource "aws_security_group" "this" {
  name_prefix = "${var.name}-"
  description = "limno"
  vpc_id      = data.aws_subnet.this.vpc_id
}

resource "aws_vpc_security_group_ingress_rule" "this" {
  for_each          = { for rule in local.ingress : "${rule[0]} ${rule[1]}" => rule }
  security_group_id = aws_security_group.this.id
  ip_protocol       = "tcp"
  from_port         = each.value[0]
  to_port           = each.value[0]
  cidr_ipv4         = each.value[1]
}

resource "aws_vpc_security_group_egress_rule" "this" {
  for_each          = toset(["80", "443"])
  description       = "Packages, images, Session Manager and webhooks"
  security_group_id = aws_security_group.this.id
  ip_protocol       = "tcp"
  from_port         = each.value
  to_port           = each.value
  cidr_ipv4         = "0.0.0.0/0"
}

resource "aws_eip" "this" {
  domain = "vpc"
  tags   = { Name = var.name }
}

resource "aws_eip_association" "this" {
  allocation_id = aws_eip.this.id
  instance_id   = aws_instance.this.id
}
