locals {
  host = var.domain == "" ? aws_eip.this.public_ip : var.domain
}

output "address" {
  value = aws_eip.this.public_ip
}

output "urls" {
  value = { limno = "https://${local.host}:8086", grafana = "https://${local.host}:3000", mqtt = "mqtts://${local.host}:8883" }
}

output "shell" {
  description = "The passwords are in /srv/limno/source/deploy/.env there, and the certificate to trust in tls/ca.crt beside it."
  value       = "aws ssm start-session --target ${aws_instance.this.id}"
}

output "volume_id" {
  value = aws_ebs_volume.data.id
}
